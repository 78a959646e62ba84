add_executable(idemlab)
idem_sources(idemlab .)
target_link_libraries(idemlab PRIVATE idem_window CLI11::CLI11)
