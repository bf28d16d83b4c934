//! The random numbers of a game, which follow from its seed.

use rand::rngs::ChaCha20Rng;
use rand::{Rng, SeedableRng};

/// The only source of luck that a game may use: one step's share of the game's seed.
///
/// Ranges and shuffles are spelt out here because `rand` is free to change its own, and a replay
/// must come out the same for ever.
///
/// ```
/// let mut chance = turnkeep::Chance::new([7; 32], 0);
/// assert!(chance.below(6) < 6);
/// ```
#[derive(Debug)]
pub struct Chance {
    seed: [u8; 32],
    step: u64,
    // Made on first use, so that games without chance pay nothing.
    words: Option<ChaCha20Rng>,
}

impl Chance {
    /// Makes the random numbers for one step of a game: step 0 is the set-up, and step k the k-th move in effect.
    pub fn new(seed: [u8; 32], step: u64) -> Self {
        Self { seed, step, words: None }
    }

    /// Draws a number from 0 to `n - 1`, each as likely as any other.
    ///
    /// # Panics
    /// If `n` is 0 or above 2^32.
    pub fn below(&mut self, n: usize) -> usize {
        const WORDS: u64 = 1 << 32;
        let n = n as u64;
        assert!((1..=WORDS).contains(&n), "cannot choose among {n} things");
        let fair_words = WORDS - WORDS % n;
        loop {
            let word = u64::from(self.next_word());
            if word < fair_words {
                return (word % n) as usize;
            }
        }
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The seed and step from which [`Chance::new`] makes these random numbers again from their start.
    pub(crate) fn seed_and_step(&self) -> ([u8; 32], u64) {
        (self.seed, self.step)
    }

    /// Makes a separate source of random numbers, whose seed is drawn from this one.
    pub(crate) fn split(&mut self) -> Self {
        Self::new(std::array::from_fn(|_| self.next_word() as u8), 0)
    }

    pub(crate) fn next_word(&mut self) -> u32 {
        let words = self.words.get_or_insert_with(|| {
            let mut words = ChaCha20Rng::from_seed(self.seed);
            words.set_stream(self.step);
            words
        });
        words.next_u32()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_the_chacha20_key_stream() {
        // RFC 8439, appendix A.1: test vectors 1 and 5 (whose nonce is stream 2 << 56).
        assert_eq!(Chance::new([0; 32], 0).next_word().to_le_bytes(), [0x76, 0xb8, 0xe0, 0xad]);
        assert_eq!(Chance::new([0; 32], 2 << 56).next_word().to_le_bytes(), [0xc2, 0xc6, 0x4d, 0x37]);
    }

    #[test]
    fn a_choice_of_one_takes_a_word() {
        let mut chance = Chance::new([0; 32], 0);
        assert_eq!(chance.below(1), 0);
        assert_eq!(chance.next_word(), 0x903d_f1a0);
    }

    #[test]
    fn words_that_would_favour_low_numbers_are_passed_over() {
        // The first three words are at or above this bound, and the fourth is 0x28bd8653.
        assert_eq!(Chance::new([0; 32], 0).below(0x9000_0000), 0x28bd_8653);
    }
}
