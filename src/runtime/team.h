// OpenMP ends the process if it cannot start a thread, and the C library does if a thread cannot
// get its thread-local data. So a team is tried out first, and then started while there is room for
// both.
#pragma once

#include <cstddef>

namespace reproboost {

// After it, the calling thread's next parallel region of that size needs no more memory. Throws
// kOutOfMemory if there is too little.
void StartTeam(size_t threads);
// Whether that still holds. It can lag, as threads that XGBoost lets go take a moment to end.
bool HasTeam(size_t threads);

// Gets the calling thread's data now. Else its first exception would, when memory may have run out.
void ClaimThreadData() noexcept;

}  // namespace reproboost
