mod composite;
mod plain;
mod space;
