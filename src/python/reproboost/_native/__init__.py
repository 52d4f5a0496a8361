"""The C API as Python objects. Only this package uses ctypes, and it knows no container."""
