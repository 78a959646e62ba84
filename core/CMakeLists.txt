idem_library(base fmt::fmt absl::strings)
idem_library(scenario idem_base idem_resources tomlplusplus::tomlplusplus)
idem_library(record idem_scenario absl::hash)
idem_library(kernel idem_record absl::inlined_vector)
idem_library(nodes idem_kernel absl::btree absl::flat_hash_map)
idem_library(audit idem_record)
idem_library(engine idem_nodes idem_audit)
idem_library(trace idem_record absl::flat_hash_map)
idem_library(store idem_trace SQLiteCpp nlohmann_json::nlohmann_json)
idem_library(analysis idem_engine idem_store Threads::Threads)
idem_library(lesson idem_analysis)

# One event passes through all of these, so they gain a tenth from being optimised as one.
set_target_properties(idem_record idem_kernel idem_nodes idem_audit idem_engine
                      PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
target_link_options(idem_record INTERFACE $<$<CONFIG:Release>:-flto=auto>)
