//! The token that makes it a compile error to run a script's rules outside a job of the script pool.

use std::marker::PhantomData;

use super::AnyKind;

/// Proof that this thread may run a game's rules. It takes no memory, and cannot be sent to another thread.
#[derive(Clone, Copy)]
pub(crate) struct RulesAccess(PhantomData<*const ()>);

impl RulesAccess {
    /// Gives access to rules in Rust, which run on any thread; `None` if `kind` is a script.
    pub(crate) fn to_rust(kind: &dyn AnyKind) -> Option<Self> {
        kind.rules_hash().is_none().then_some(Self(PhantomData))
    }

    /// Gives access without a check, for the script pool. `clippy.toml` refuses any other use.
    pub(crate) fn unchecked() -> Self {
        Self(PhantomData)
    }
}
