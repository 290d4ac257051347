//! A real browser, for tests of pages.

use std::process::Command;

use crate::sandbox::Sandbox;

impl Sandbox {
    /// The document that a page of this folder leaves behind once its scripts have run.
    pub fn dom_in_chromium(&self, page: &str) -> String {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-quic"]);
        chromium.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        chromium.args([
            "--allow-file-access-from-files",
            "--virtual-time-budget=20000",
            "--dump-dom",
        ]);
        chromium.arg(format!("--user-data-dir={}", self.path("profile").display()));
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&self.path(page).metadata().unwrap()) == 0 {
            // Chromium refuses to start as root with its sandbox on.
            chromium.arg("--no-sandbox");
        }
        String::from_utf8_lossy(&chromium.arg(self.path(page)).output().unwrap().stdout)
            .into_owned()
    }
}
