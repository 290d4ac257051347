//! Kills, full disks, second writers and foreign files.
