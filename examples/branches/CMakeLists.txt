cmake_minimum_required(VERSION 3.22)
project(Branches CXX)
find_package(Transom REQUIRED)
transom_add_tool(branches branches.cpp)
