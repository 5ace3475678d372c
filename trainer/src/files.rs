//! Reading text files, and writing files whole.
