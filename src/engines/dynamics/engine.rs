//! The dynamics of any game.

use std::sync::Arc;

use super::field::FieldSystem;
use super::rule::Rule;
use super::run::Dynamics;
use super::system::System;
use crate::control::Control;
use crate::error::Result;
use crate::game::Game;

#[derive(Clone)]
pub enum Engine {
    Table(Box<System>),
    Field(Arc<FieldSystem>),
}

impl Engine {
    /// If the payoffs depend on the time, a run can be followed up to the time `end`.
    pub fn new(game: &Game, rule: Rule, end: f64, control: &Control) -> Result<Self> {
        Ok(match game {
            Game::Field(field) => Self::Field(Arc::new(FieldSystem::new(field, rule, end, control)?)),
            _ => Self::Table(Box::new(System::new(game, rule))),
        })
    }

    pub fn dynamics(&self) -> &dyn Dynamics {
        match self {
            Self::Table(system) => &**system,
            Self::Field(system) => &**system,
        }
    }
}
