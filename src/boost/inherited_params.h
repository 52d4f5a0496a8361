// The parameters that a stored model hands on to a training that continues or repeats it.
#pragma once

#include "src/boost/params.h"
#include "src/data/schema.h"
#include "src/model/manifest.h"
#include "src/model/model.h"

namespace reproboost {

// Those that the run began with, whose constraints go by rank. Throws if this release lacks its
// algorithm version.
Params RecordedParams(const Run& run);
// With the constraints moved from ranks to the positions that the table has for them.
Params ForColumnsOf(const Schema& table, Params params);

// For ParseParams to inherit on a resume. `overrides` were set on the model since it was trained,
// and go before its manifest.
ParamTexts InheritedParams(const Model& model, const Schema& table, const ParamTexts& overrides);

}  // namespace reproboost
