#pragma once

#include <initializer_list>
#include <map>

#include "core/scenario/fields.h"
#include "core/scenario/plan.h"
#include "core/scenario/preset.h"

namespace idem {

/// A plan while it is being read.
struct Draft {
  Plan plan;
  std::map<std::pair<NodeId, std::string>, StationId> stationIds;

  /// Finds or adds a station.
  StationId station(NodeId node, const std::string& name);
  /// The node that `key` names, which must be of one of `kinds`.
  NodeId node(const Fields& fields, std::string_view key, std::initializer_list<NodeKind> kinds) const;
};

/// The stages of loading, in order.
void readNodes(const Fields& top, Draft& draft);
void readSends(const Fields& top, Draft& draft);
void traceRoutes(Plan& plan);
void readFaults(const Fields& top, Plan& plan);

ServicePlan readService(const Fields& fields);
/// The [broker] table of a preset's file.
const toml::node& presetSettings(const Preset& preset);
/// Refuses a key that names a field which `payload` lacks.
void checkPayloadFields(const Fields& fields, std::string_view key, const Template& text,
                        const PayloadTemplate& payload);

}  // namespace idem
