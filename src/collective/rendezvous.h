// How workers that know each other through one transport open links of their own.
#pragma once

#include <memory>
#include <string>

#include "src/collective/links.h"
#include "src/collective/workers.h"
#include "src/runtime/context.h"

namespace reproboost {

// All workers call it. Each listens, until its neighbours have called, on the interface that leads
// to the host `toward`. If that is empty, it listens on the loopback when all are on one host, and
// else on every interface. Null on all of them, with a warning, if any two cannot connect. A
// worker that is lost once they have connected is an error.
std::shared_ptr<Mail> OpenLinks(Workers& workers, const std::string& toward,
                                const Patience& patience, const Context& context);

}  // namespace reproboost
