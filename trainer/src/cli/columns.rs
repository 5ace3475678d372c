//! The flag that leaves columns out.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sprig_core::{Column, Columns};

#[derive(clap::Args, Clone)]
pub struct Without {
    /// Leave out these columns, split by commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', value_parser = column_parser())]
    without: Vec<Column>,
}

impl Without {
    /// The columns that were named.
    pub fn columns(&self) -> Columns {
        self.without.iter().copied().collect()
    }
}

fn column_parser() -> impl TypedValueParser<Value = Column> {
    let columns = || Column::ALL.iter().copied();
    PossibleValuesParser::new(columns().map(Column::feature)).try_map(move |name| {
        columns().find(|column| column.feature() == name).ok_or("there is no such column")
    })
}
