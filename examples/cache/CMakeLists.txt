cmake_minimum_required(VERSION 3.22)
project(Cache CXX)
find_package(Transom REQUIRED)
transom_add_tool(cache cache.cpp)
