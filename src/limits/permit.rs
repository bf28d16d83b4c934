//! Taking an amount of a resource from its holder's shares and from the whole, and giving it back.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::account::Account;
use super::{Limits, Resource, Result};

/// The client for whom permits are taken, with the accounts that they count against.
#[derive(Clone)]
pub(super) struct Holder {
    pub(super) limits: Arc<Limits>,
    pub(super) account: Option<Arc<Account>>,
    /// The shared account of the guests of the client's address, if the client is one of them.
    pub(super) guests: Option<Arc<Account>>,
}

impl Holder {
    /// The three semaphores that a permit draws on: the client's share, their address's share, and the server's bound.
    fn free(&self, resource: Resource) -> [Option<&Semaphore>; 3] {
        let [own, guests] =
            [&self.account, &self.guests].map(|account| Some(&account.as_ref()?.shares[resource as usize]));
        [own, guests, Some(&self.limits.bound(resource).free)]
    }

    pub(super) fn take(&self, resource: Resource, amount: usize) -> Result<Permit> {
        let mut permit = Permit { holder: self.clone(), resource, amount: 0 };
        permit.resize(amount)?;
        Ok(permit)
    }

    /// Waits for a permit. A client's requests queue for their own share first, and so not ahead of other clients'.
    pub(super) async fn wait_for(&self, resource: Resource) -> Permit {
        let mut taken = Vec::new();
        for free in self.free(resource).into_iter().flatten() {
            taken.extend(free.acquire().await);
        }
        taken.into_iter().for_each(|taken| taken.forget());
        Permit { holder: self.clone(), resource, amount: 1 }
    }

    /// Waits for a permit for no longer than `timeout`.
    pub(super) async fn wait_at_most(&self, resource: Resource, timeout: Duration) -> Result<Permit> {
        if let Ok(permit) = self.take(resource, 1) {
            return Ok(permit);
        }
        tokio::time::timeout(timeout, self.wait_for(resource)).await.or_else(|_| self.take(resource, 1))
    }
}

/// An amount of a resource, which is free again once this is dropped.
pub(crate) struct Permit {
    holder: Holder,
    resource: Resource,
    amount: usize,
}

impl Permit {
    /// Changes the permit's amount. After a refusal the amount is as before.
    pub(super) fn resize(&mut self, amount: usize) -> Result<()> {
        let (resource, free) = (self.resource, self.holder.free(self.resource));
        if amount > self.amount {
            let more = (amount - self.amount) as u32;
            let take = |index: usize| free[index].map(|free| free.try_acquire_many(more)).transpose();
            let taken = [
                take(0).map_err(|_| resource.past_share("your"))?,
                take(1).map_err(|_| resource.past_share("your address's"))?,
                take(2).map_err(|_| resource.past_bound())?,
            ];
            taken.into_iter().flatten().for_each(|taken| taken.forget());
        } else {
            free.into_iter().flatten().for_each(|free| free.add_permits(self.amount - amount));
        }
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let _ = self.resize(0);
    }
}
