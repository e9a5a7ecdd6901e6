use crate::failure::{Code, Failure};

/// One row of the server's list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListedDevice {
    pub serial: String,
    pub state: String,
    pub model: Option<String>,
}

impl ListedDevice {
    pub fn is_ready(&self) -> bool {
        self.state == "device"
    }

    /// Why it can't be used now.
    pub fn why_not_ready(&self) -> Option<Failure> {
        let (code, hint) = match self.state.as_str() {
            "device" => return None,
            "unauthorized" | "authorizing" => {
                (Code::DeviceUnauthorized, "unlock the phone and accept its \"Allow USB debugging?\" prompt")
            }
            state if state.starts_with("no permissions") => (
                Code::DeviceUnauthorized,
                "add a udev rule for the phone, join the plugdev group, and plug it in again",
            ),
            "offline" | "connecting" => (Code::DeviceOffline, "plug it in again, or run `adb reconnect offline`"),
            _ => (Code::DeviceOffline, "start the phone into Android"),
        };
        Some(Failure::new(code, format!("{} is not ready: {}", self.serial, self.state)).with_hint(hint))
    }
}

/// Serials and states can hold spaces, so they are read from the short list, where a tab separates them.
/// The long list adds the model.
pub(crate) fn parse(short: &str, long: &str) -> Vec<ListedDevice> {
    let rows = short.lines().filter_map(|row| row.split_once('\t'));
    let mut all: Vec<_> = rows
        .map(|(serial, state)| ListedDevice {
            serial: serial.into(),
            state: state.into(),
            model: model_of(long, serial, state),
        })
        .collect();
    all.sort_by(|a, b| a.serial.cmp(&b.serial));
    all
}

fn model_of(long_list: &str, serial: &str, state: &str) -> Option<String> {
    let details = long_list.lines().find_map(|row| row.strip_prefix(serial)?.trim_start().strip_prefix(state))?;
    let model = details.split_whitespace().find_map(|word| word.strip_prefix("model:"))?;
    Some(model.replace('_', " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_serial_that_begins_another_keeps_its_own_model() {
        let long =
            "adb-1 (2)._tcp device product:b model:Pixel_9 transport_id:2\nadb-1     device model:Old\nx device\n";
        let listed = parse("adb-1 (2)._tcp\tdevice\nadb-1\tdevice\nx\tdevice\n", long);
        let models: Vec<_> = listed.iter().map(|phone| (phone.serial.as_str(), phone.model.as_deref())).collect();
        assert_eq!(models, [("adb-1", Some("Old")), ("adb-1 (2)._tcp", Some("Pixel 9")), ("x", None)]);
    }

    proptest::proptest! {
        #[test]
        fn any_list_is_read(short in "[a潮 \t\n]{0,30}", long in "([a潮 \n]|model:){0,30}") {
            proptest::prop_assert!(parse(&short, &long).len() <= short.lines().count());
        }
    }
}
