//! Level files and their text form.
