//! Kills, races and hostile disks.
