#pragma once

#include "core/kernel/kernel.h"

namespace idem {

/// Records the request that `call` makes of its unsettled messages, and sends it and any copies on their way.
void sendRequest(Kernel& kernel, Strand& call, const Dice& dice);
/// Returns false if the receiver is down, and the request vanished.
bool receiveRequest(Kernel& kernel, Exchange& exchange);
/// Returns false if the response was lost.
bool sendResponse(Kernel& kernel, Exchange& exchange);

/// Gives an error to each message that a `fail` fault strikes, and returns whether there was one.
bool injectFailures(Kernel& kernel, Exchange& exchange);

}  // namespace idem
