// A Sprig grammar's intents, from `trainer export --format rust`. Do not edit it.

/// The values of the slot `device`.
#[allow(dead_code, clippy::enum_variant_names, clippy::large_enum_variant)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Fan,
    Lamp,
}

impl Device {
    fn of(value: sprig_commands::Value) -> Option<Self> {
        match value.as_text()? {
            "fan" => Some(Self::Fan),
            "lamp" => Some(Self::Lamp),
            _ => None,
        }
    }
}

/// The values of the slot `motion`.
#[allow(dead_code, clippy::enum_variant_names, clippy::large_enum_variant)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Close,
    Open,
}

impl Motion {
    fn of(value: sprig_commands::Value) -> Option<Self> {
        match value.as_text()? {
            "close" => Some(Self::Close),
            "open" => Some(Self::Open),
            _ => None,
        }
    }
}

/// An intent with its slots. A slot that some template leaves out is an `Option`.
#[allow(dead_code, clippy::enum_variant_names, clippy::large_enum_variant)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent<'a> {
    Alarm {
        time: sprig_commands::Number,
    },
    Clock,
    Dim {
        level: sprig_commands::Number,
    },
    Door {
        motion: Motion,
    },
    Heat {
        degrees: sprig_commands::Number,
        room: Option<&'a str>,
    },
    Lock {
        locked: bool,
    },
    Shop {
        item: &'a str,
    },
    Station {
        station: sprig_commands::Number,
    },
    Switch {
        device: Device,
        state: bool,
    },
    Timer {
        duration: sprig_commands::Number,
    },
}

impl<'a> Intent<'a> {
    /// None if the command is of another grammar, or a run-time list gave a slot another type.
    pub fn of(command: &sprig_commands::Command<'a>) -> Option<Self> {
        match command.intent() {
            "Alarm" => Some(Self::Alarm {
                time: command.slot("time")?.as_number()?,
            }),
            "Clock" => Some(Self::Clock),
            "Dim" => Some(Self::Dim {
                level: command.slot("level")?.as_number()?,
            }),
            "Door" => Some(Self::Door {
                motion: Motion::of(command.slot("motion")?)?,
            }),
            "Heat" => Some(Self::Heat {
                degrees: command.slot("degrees")?.as_number()?,
                room: match command.slot("room") { Some(value) => Some(value.as_text()?), None => None },
            }),
            "Lock" => Some(Self::Lock {
                locked: command.slot("locked")?.as_bool()?,
            }),
            "Shop" => Some(Self::Shop {
                item: command.slot("item")?.as_text()?,
            }),
            "Station" => Some(Self::Station {
                station: command.slot("station")?.as_number()?,
            }),
            "Switch" => Some(Self::Switch {
                device: Device::of(command.slot("device")?)?,
                state: command.slot("state")?.as_bool()?,
            }),
            "Timer" => Some(Self::Timer {
                duration: command.slot("duration")?.as_number()?,
            }),
            _ => None,
        }
    }
}
