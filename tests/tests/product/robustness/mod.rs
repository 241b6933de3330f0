//! Files as people save them, and what outlasts a long day.
