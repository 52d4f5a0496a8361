# What other workspaces load; examples/bazel shows how.
