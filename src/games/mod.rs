//! The games that come with turnkeep.

mod dunslip;
mod schwarzer_peter;
mod sokoban;
mod twenty48;

pub use dunslip::Dunslip;
pub use schwarzer_peter::SchwarzerPeter;
pub use sokoban::Sokoban;
pub use twenty48::Twenty48;

/// Each game's name in the OpenAPI document, and the schemas of its options, state and events.
pub(crate) fn schemas() -> [(&'static str, [serde_json::Value; 3]); 4] {
    fn of<R: crate::Rules<Event: utoipa::ToSchema>>() -> [serde_json::Value; 3] {
        use crate::json::schema_of;
        [schema_of::<R::Options>(), schema_of::<R::View>(), schema_of::<R::Event>()]
    }
    [
        ("Twenty48", of::<Twenty48>()),
        ("Sokoban", of::<Sokoban>()),
        ("Dunslip", of::<Dunslip>()),
        ("SchwarzerPeter", of::<SchwarzerPeter>()),
    ]
}
