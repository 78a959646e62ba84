#pragma once

#include "core/plan/plan.h"

namespace idem {

/// Sets SendPlan::hasDistinctKeys.
void findDistinctKeys(Plan& plan);

}  // namespace idem
