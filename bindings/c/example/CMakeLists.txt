cmake_minimum_required(VERSION 3.16)
project(trees C)

add_subdirectory(${SPRIG}/bindings/c sprig)
add_executable(trees main.c model.c)
target_link_libraries(trees sprig::sprig)

if(CMAKE_CROSSCOMPILING)
  target_sources(trees PRIVATE stm32f405.c)
  target_link_options(trees PRIVATE -nostdlib -T${CMAKE_CURRENT_SOURCE_DIR}/stm32f405.ld)
else()
  target_sources(trees PRIVATE host.c)
endif()
