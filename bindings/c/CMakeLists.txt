# Gives the target sprig::sprig. docs/linking.md is the guide.
cmake_minimum_required(VERSION 3.16)
project(sprig LANGUAGES C)

set(SPRIG_TARGET "" CACHE STRING "The Rust target, such as thumbv7em-none-eabihf. Empty is the host.")
set(SPRIG_FEATURES "compact,eisner" CACHE STRING "The scorers, decoders and extras to link")
set(SPRIG_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
find_program(SPRIG_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT SPRIG_CARGO)
  message(FATAL_ERROR "Sprig needs Cargo: install Rust from https://rustup.rs")
endif()
if(CMAKE_CROSSCOMPILING AND NOT SPRIG_TARGET)
  message(FATAL_ERROR "Set SPRIG_TARGET to your chip's Rust target, such as thumbv7em-none-eabihf")
endif()

set(library "${SPRIG_CARGO_DIR}/${SPRIG_TARGET}/release/${CMAKE_STATIC_LIBRARY_PREFIX}sprig${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(SPRIG_TARGET)
  set(target --target ${SPRIG_TARGET})
endif()
# Cargo itself knows when nothing has changed.
add_custom_target(sprig_cargo
  COMMAND ${SPRIG_CARGO} build --quiet --release --locked ${target} --target-dir ${SPRIG_CARGO_DIR}
          --no-default-features --features ${SPRIG_FEATURES}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  BYPRODUCTS ${library}
  VERBATIM)

add_library(sprig::sprig STATIC IMPORTED GLOBAL)
add_dependencies(sprig::sprig sprig_cargo)
set_target_properties(sprig::sprig PROPERTIES
  IMPORTED_LOCATION ${library}
  INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/include)
if(NOT APPLE AND NOT MSVC)
  # Rust's runtime routines come in large objects, of which a program uses little.
  set_target_properties(sprig::sprig PROPERTIES INTERFACE_LINK_OPTIONS "LINKER:--gc-sections")
endif()
