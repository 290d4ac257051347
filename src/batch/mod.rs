//! Workers feeding one writer through a bounded channel.
