//! Shares and bounds, as requests meet them.

use futures_util::FutureExt;

use super::*;
use crate::engine::search::Budget;

const HOUR: Duration = Duration::from_secs(3600);

fn limits(rate_limit: u32) -> Arc<Limits> {
    Limits::new(LimitSettings {
        rate_limit,
        signup_limit: 0,
        max_connections: 400,
        max_connections_per_address: 7,
        max_streams: 40,
        storage_limit: 1000,
    })
}

fn player(number: usize) -> Option<Client> {
    Some(Client::Player(PlayerId::from_u128(number as u128)))
}

fn thread_name() -> Option<String> {
    std::thread::current().name().map(Into::into)
}

#[test]
fn a_client_gets_its_share_and_all_together_the_bound() {
    let limits = limits(500);
    for resource in Resource::ALL {
        let Bound { total, share, .. } = *limits.bound(resource);
        assert!(share == 1 || share <= total / 4, "{resource:?}");
        let take = |number, amount| limits.holder(player(number)).take(resource, amount);
        let own = take(0, share).unwrap();
        assert!(matches!(take(0, 1), Err(Error::RateLimited { .. })), "{resource:?}");
        let rest = limits.holder(None).take(resource, total - share).unwrap();
        assert!(matches!(take(1, 1), Err(Error::Unavailable(_))), "{resource:?}");
        drop((own, rest));
        assert!(limits.in_use(resource) == 0 && take(1, share).is_ok(), "{resource:?}");
    }
}

fn guest(limits: &Arc<Limits>, number: usize, address: u8) -> Arc<Meter> {
    limits.guest_meter(player(number).unwrap(), [192, 0, 2, address].into())
}

#[test]
fn the_guests_of_an_address_hold_at_most_half_of_any_bound() {
    let limits = limits(500);
    for resource in Resource::ALL {
        let Bound { total, share, .. } = *limits.bound(resource);
        let held: Vec<_> =
            (0..total.min(400)).map(|number| guest(&limits, number, 1).holder.take(resource, share)).collect();
        assert!(matches!(held.last(), Some(Err(Error::RateLimited { .. }))), "{resource:?}");
        assert!((share..=total / 2).contains(&limits.in_use(resource)), "{resource:?}");
        assert!(guest(&limits, 999, 2).holder.take(resource, share).is_ok(), "{resource:?}");
    }
}

#[tokio::test]
async fn writes_leave_memory_for_reads_and_a_download_waits_for_its_own() {
    let limits = limits(500);
    let read = async |number| {
        let meter = limits.meter(player(number));
        meter.begin_read().await.map(|()| meter).unwrap()
    };
    let uploads: Vec<_> = (0..9).map(|number| limits.meter(player(number))).collect();
    for upload in &uploads {
        let _ = upload.run(reserve_and_offload(usize::MAX)).await;
    }
    read(0).await.run(reserve_and_offload(4 << 20)).await.unwrap().unwrap();

    let meter = read(9).await;
    let mut download = Box::pin(meter.run(async {
        wait_for_memory();
        reserve_and_offload(usize::MAX).await
    }));
    assert!(tokio::time::timeout(Duration::from_millis(200), &mut download).await.is_err());
    assert_eq!([Resource::Reads, Resource::Downloads].map(|resource| limits.in_use(resource)), [0, 1]);
    read(0).await.run(reserve_and_offload(4 << 20)).await.unwrap().unwrap();
    drop(uploads);
    download.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_guest_stores_a_quarter_of_what_their_address_or_another_player_does() {
    let limits = limits(500);
    let stored = async |meter: Arc<Meter>| {
        meter.run(async { (0..999).take_while(|_| spend_storage(11).is_ok()).count() }).await.unwrap()
    };
    let mut counts = vec![stored(limits.meter(player(9))).await, stored(limits.meter(None)).await];
    for (number, address) in [(0, 1), (1, 1), (2, 1), (3, 1), (4, 1), (4, 2)] {
        counts.push(stored(guest(&limits, number, address)).await);
    }
    assert_eq!(counts, [91, 999, 23, 23, 23, 22, 0, 23]);
}

#[tokio::test]
async fn a_write_that_lost_a_race_counts_only_once() {
    let twice = |_: &u32| {
        let lost = spend_storage(11).map(|()| refund_storage(11));
        lost.and_then(|()| spend_storage(11)).is_ok()
    };
    assert_eq!(limits(500).meter(player(0)).run(async move { (0..999).take_while(twice).count() }).await.unwrap(), 91);
}

#[test]
fn without_a_rate_limit_there_are_no_shares() {
    assert!(limits(0).holder(player(0)).take(Resource::Streams, 40).is_ok());
}

#[tokio::test]
async fn a_request_moves_to_a_worker_once_it_is_large_and_keeps_its_memory_to_the_end() {
    let limits = limits(500);
    let meter = limits.meter(player(0));
    let threads = meter.run(async {
        reserve_and_offload(SMALL_REQUEST_BYTES).await.unwrap();
        let while_small = thread_name();
        reserve_and_offload(1).await.unwrap();
        tokio::time::sleep(Duration::from_millis(1)).await;
        [while_small, thread_name()]
    });
    assert_eq!(threads.await.unwrap(), [thread_name(), Some("worker".into())]);
    assert_eq!(limits.in_use(Resource::Memory), SMALL_REQUEST_BYTES + 1);
    drop(meter);
    assert_eq!(limits.in_use(Resource::Memory), 0);
}

#[tokio::test]
async fn the_largest_request_runs_alone_and_leaves_room_for_others() {
    let limits = limits(500);
    let [first, second, other] = [0, 0, 1].map(|number| limits.meter(player(number)));
    first.run(reserve_and_offload(usize::MAX)).await.unwrap().unwrap();
    assert!(matches!(second.run(reserve_and_offload(1 << 20)).await.unwrap(), Err(Error::RateLimited { .. })));
    other.run(reserve_and_offload(usize::MAX)).await.unwrap().unwrap();
}

#[tokio::test]
async fn work_is_charged_by_its_time() {
    let limits = limits(500);
    let meter = limits.meter(player(0));
    meter.run(async { std::thread::sleep(Duration::from_millis(20)) }).await.unwrap();
    let start = Instant::now() - Duration::from_millis(20);
    let owed = meter.holder.account.as_ref().unwrap().requests.charge(Duration::ZERO, start);
    assert!(owed >= Duration::from_millis(30), "{owed:?}");
}

#[tokio::test]
async fn one_player_leaves_room_for_the_searches_of_others_and_a_full_queue_refuses() {
    fn endless(budget: &Budget) {
        while !budget.is_spent() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    let limits = limits(500);
    let Bound { total, share, .. } = *limits.bound(Resource::Searches);
    let quick = async |number| limits.meter(player(number)).run(search(HOUR, |_| 7, |_| true)).await.flatten();
    let mut searches = Vec::new();
    let mut start = |number| {
        let meter = limits.meter(player(number));
        searches
            .push_mut(Box::pin(async move { meter.run(search(HOUR, endless, |()| true)).await.flatten() }))
            .now_or_never()
    };
    assert!((0..share).all(|_| start(0).is_none()));
    assert!(matches!(start(0), Some(Err(Error::RateLimited { .. }))));
    assert_eq!(quick(1).await.unwrap(), 7);
    assert!(start(1).is_none());
    assert_eq!(quick(2).await.unwrap(), 7, "it waits for no search that holds a thread");
    assert!((2..=total - share).all(|number| start(number).is_none()));
    assert!(matches!(start(total), Some(Err(Error::Unavailable(_)))));

    // Their clients go, which frees the threads long before the hour is up.
    drop(searches);
    assert_eq!(quick(0).await.unwrap(), 7);
}

#[tokio::test]
async fn a_search_that_panics_frees_its_thread() {
    let limits = limits(500);
    for _ in 0..10 {
        let searched =
            limits.meter(player(0)).run(search(HOUR, |_| panic!("a faulty solver"), |_| true)).await.flatten();
        assert!(matches!(searched, Err::<(), _>(Error::Panicked)));
    }
}
