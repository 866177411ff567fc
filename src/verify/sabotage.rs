//! Machines with a fault put in, which the check has to find.
