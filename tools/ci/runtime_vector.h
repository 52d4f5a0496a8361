// Lets clang-tidy parse XGBoost's json.h, which uses a std::vector of a type that is not complete
// yet. clang instantiates constexpr members at once, where g++ waits, so here vector has none.
#pragma once
#pragma GCC system_header

#include <memory>
#include <string>

#pragma push_macro("_GLIBCXX20_CONSTEXPR")
#undef _GLIBCXX20_CONSTEXPR
#define _GLIBCXX20_CONSTEXPR
// <string> has declared this one as constexpr already.
#define __fill_a1 __fill_bits
#include <vector>
#undef __fill_a1
#pragma pop_macro("_GLIBCXX20_CONSTEXPR")
