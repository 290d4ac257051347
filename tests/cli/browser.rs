//! Real browsers, for tests of pages. They open local files only, and stay off the network.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::sandbox::Sandbox;

#[derive(Clone, Copy, Debug)]
pub enum Browser {
    Chromium,
    Firefox,
}

impl Browser {
    pub const ALL: [Self; 2] = [Self::Chromium, Self::Firefox];
}

/// Which colours the user prefers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

const FIREFOX_PREFERENCES: &str = r#"
user_pref("browser.dom.window.dump.enabled", true);
user_pref("security.fileuri.strict_origin_policy", false);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.update.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("browser.region.update.enabled", false);
user_pref("browser.safebrowsing.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("dom.navigation.navigationRateLimit.count", 0);
"#;

/// Firefox cannot print a document, so this prints the verdicts once each frame has one.
const FIREFOX_HERALD: &str = r#"<script>
const herald = setInterval(() => {
  const lines = document.getElementById("verdicts").textContent.split("\n").filter(Boolean);
  if (lines.length === 0 || lines.length < document.querySelectorAll("iframe").length) return;
  clearInterval(herald);
  dump(`verdicts: ${JSON.stringify(lines)}\n`);
}, 50);
</script>"#;

impl Sandbox {
    /// Runs `driver`, a page that opens files of this folder in frames and writes one line for each
    /// frame into `<pre id="verdicts">`. Gives those lines.
    pub fn verdicts(&self, browser: Browser, theme: Theme, driver: &str) -> Vec<String> {
        match browser {
            Browser::Chromium => self.verdicts_of_chromium(theme, driver),
            Browser::Firefox => self.verdicts_of_firefox(theme, driver),
        }
    }

    fn verdicts_of_chromium(&self, theme: Theme, driver: &str) -> Vec<String> {
        self.write("driver.html", driver);
        let scheme = u8::from(theme == Theme::Light);
        let scheme = format!("--blink-settings=preferredColorScheme={scheme}");
        let flags = [&scheme, "--virtual-time-budget=20000", "--dump-dom"];
        let dom = self.in_chromium("driver.html", &flags);
        let rest = dom.split_once("<pre id=\"verdicts\">").expect("the driver has verdicts").1;
        let text =
            |line: &str| line.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        rest.split_once("</pre>").unwrap().0.lines().map(text).collect()
    }

    fn verdicts_of_firefox(&self, theme: Theme, driver: &str) -> Vec<String> {
        self.write("driver.html", format!("{driver}{FIREFOX_HERALD}"));
        let profile = tempfile::tempdir().unwrap();
        let dark = u8::from(theme == Theme::Dark);
        let preferences =
            format!("{FIREFOX_PREFERENCES}user_pref('ui.systemUsesDarkTheme', {dark});");
        std::fs::write(profile.path().join("user.js"), preferences).unwrap();
        let mut firefox = Command::new("firefox-esr");
        firefox.args(["--headless", "--offline", "--no-remote", "--profile"]).arg(profile.path());
        firefox.arg(self.path("driver.html")).env("HOME", profile.path());
        let mut firefox = firefox.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (printed, (sender, receiver)) = (firefox.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut lines = BufReader::new(printed).lines().map_while(Result::ok);
            sender.send(lines.find_map(|line| Some(line.strip_prefix("verdicts: ")?.to_owned())))
        });
        let verdicts = receiver.recv_timeout(Duration::from_secs(180));
        firefox.kill().and_then(|()| firefox.wait()).unwrap();
        serde_json::from_str(&verdicts.ok().flatten().expect("the driver gave no verdicts"))
            .unwrap()
    }

    /// What Chromium prints when it opens a page of this folder with these flags.
    pub fn in_chromium(&self, page: &str, flags: &[&str]) -> String {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-quic"]);
        chromium.args(["--disable-background-networking", "--disable-component-update"]);
        chromium.args(["--disable-sync", "--allow-file-access-from-files"]).args(flags);
        chromium.arg(format!("--user-data-dir={}", self.path("profile").display()));
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&self.path(page).metadata().unwrap()) == 0 {
            // Chromium refuses to start as root with its sandbox on.
            chromium.arg("--no-sandbox");
        }
        String::from_utf8_lossy(&chromium.arg(self.path(page)).output().unwrap().stdout).into()
    }
}
