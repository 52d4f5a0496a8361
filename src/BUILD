# Makes layers.bzl loadable.
