//! Settings as the flags that ask for them.

use toml::de::{DeTable, DeValue};

use super::Settings;

impl Settings {
    /// The flags that give these settings, each one word of the form `--name=value`. They are not
    /// quoted for a shell.
    pub fn to_flags(&self) -> Vec<String> {
        // By way of text, in which each number has the fewest digits that its own type needs.
        let text = toml::to_string(self).expect("TOML can hold every setting");
        let table = DeTable::parse(&text).expect("it was just written").into_inner();
        let mut settings = Vec::from_iter(&table);
        settings.sort_by_key(|(key, _)| key.span().start);
        let mut flags = Vec::new();
        for (key, value) in settings {
            let name = key.get_ref().replace('_', "-");
            flags.extend(values(value.get_ref()).iter().map(|value| format!("--{name}={value}")));
        }
        flags
    }
}

/// One for each use of the flag: a list of numbers is one value, and a list of words is several.
fn values(value: &DeValue) -> Vec<String> {
    match value {
        DeValue::String(text) => vec![text.to_string()],
        DeValue::Boolean(on) => vec![on.to_string()],
        DeValue::Integer(number) => vec![number.as_str().into()],
        DeValue::Float(number) => vec![number.as_str().trim_end_matches(".0").into()],
        DeValue::Array(list) => {
            let items: Vec<_> = list.iter().flat_map(|item| values(item.get_ref())).collect();
            let is_words = list.iter().all(|item| item.get_ref().is_str());
            if is_words { items } else { vec![items.join(",")] }
        }
        DeValue::Table(_) | DeValue::Datetime(_) => unreachable!("no flag spells {value:?}"),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::EnvironmentSource;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        settings: Settings,
    }

    #[test]
    fn settings_come_back_from_their_flags_and_from_toml() {
        let flags = [
            "--size=64x48",
            "--noise-target=0.008",
            "--seed=18446744073709551615",
            "--filter=blackman-harris",
            "--set=marble.vein=1,0,0",
            "--set=mask=it's a \"b\".png",
            "--camera=--odd name",
            "--look-at=-1,0.30000000000000004,6000000.125",
            "--env=0.1,0.2,0.3",
            "--denoise=false",
            "--aov=albedo",
            "--aov=depth",
            "--tonemap=agx",
            "--exposure=-1.3",
            "--frames=2..9",
            "--asset-root=../é",
        ];
        let settings = Command::parse_from(["alhazen"].into_iter().chain(flags)).settings;
        assert_eq!(settings.to_flags(), flags);
        assert_eq!(toml::from_str(&toml::to_string(&settings).unwrap()), Ok(settings));
        assert!(Settings::default().to_flags().is_empty());
    }

    #[test]
    fn a_file_is_not_mistaken_for_a_built_in_environment() {
        let env = Some(EnvironmentSource::File("sky".into()));
        assert_eq!(Settings { env, ..Settings::default() }.to_flags(), ["--env=./sky"]);
    }
}
