"""XML in and out: element roles, profiles, the writer."""
