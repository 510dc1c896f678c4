//! The registry of models. Each has a folder, and implements [`common::Model`].

pub mod analysis;
mod arena;
mod board;
pub mod common;
mod continuous_trait;
mod coup;
mod dynamics;
mod field;
pub mod game;
mod group;
pub mod job;
mod network;
mod population;
mod portrait;
mod repeated;
mod tree;

use job::{Registered, register};

/// Models are read, run and reported in this order. A model may use the output of one above it.
pub const MODELS: &[Registered] = &[
    register::<game::GameModel>(),
    register::<repeated::RepeatedModel>(),
    register::<group::GroupModel>(),
    register::<field::FieldModel>(),
    register::<analysis::AnalysisModel>(),
    register::<dynamics::DynamicsModel>(),
    register::<population::PopulationModel>(),
    register::<network::NetworkModel>(),
    register::<portrait::PortraitModel>(),
    register::<continuous_trait::TraitModel>(),
    register::<arena::ArenaModel>(),
    register::<tree::TreeModel>(),
    register::<board::BoardModel>(),
    register::<coup::CoupModel>(),
];
