mod composite;
mod pairs;
mod query;
mod space;
