# What `cmake --install` installs, and the Debian package that CPack makes of it.
include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

# The component `translator` is what scripts/image packs.
install(TARGETS transom COMPONENT translator)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/transom-binfmt ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/transom-cache TYPE BIN
        COMPONENT translator)
install(TARGETS rubi brainfuck)
if(TARGET transom-lines)
  install(TARGETS transom-lines)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdw1)
endif()
install(PROGRAMS ${packaging}/transom-root TYPE BIN)
install(FILES ${packaging}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME transom)

# For find_package(Transom).
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Transom)
# The component `jit_c` is all that a C program needs.
install(DIRECTORY include/transom TYPE INCLUDE COMPONENT jit_c)
install(TARGETS transom_tool transom_jit transom_core transom_compiler fmt zydis EXPORT TransomTargets
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/transom INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS transom_jit_c EXPORT TransomTargets COMPONENT jit_c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT TransomTargets NAMESPACE Transom:: DESTINATION ${package_folder})
install(FILES cmake/TransomConfig.cmake cmake/AddTool.cmake DESTINATION ${package_folder})

# For pkg-config. The paths are relative, so the prefix can be chosen while installing.
file(RELATIVE_PATH way_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name transom-jit transom-jit-c)
  configure_file(${packaging}/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/transom)
install(FILES README.md CHANGELOG.md ${packaging}/daemonset.yaml DESTINATION ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright COMPONENT translator)
install(FILES ${TRANSOM_FMT_SOURCE}/LICENSE.rst DESTINATION ${doc_folder} RENAME copyright.fmt COMPONENT translator)
install(FILES ${TRANSOM_ZYDIS_SOURCE}/LICENSE DESTINATION ${doc_folder} RENAME copyright.zydis COMPONENT translator)
install(FILES ${TRANSOM_ZYCORE_SOURCE}/LICENSE DESTINATION ${doc_folder} RENAME copyright.zycore COMPONENT translator)

# The manual takes its options from --help, so it cannot fall behind.
add_custom_command(
  OUTPUT transom.1
  COMMAND help2man --no-info --version-string=${PROJECT_VERSION} --include=${packaging}/manual.h2m --output=transom.1
          ${transom_command}
  DEPENDS transom ${packaging}/manual.h2m
  VERBATIM)
add_custom_target(manual ALL DEPENDS transom.1)
install(FILES ${PROJECT_BINARY_DIR}/transom.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# QEMU's names get a folder of their own, for users to put on PATH: Debian's qemu-user owns them in /usr/bin.
function(install_qemu_name name)
  file(RELATIVE_PATH target ${CMAKE_INSTALL_FULL_LIBEXECDIR}/transom ${CMAKE_INSTALL_FULL_BINDIR}/transom)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/links/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${name} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/transom
          COMPONENT translator)
endfunction()

foreach(guest aarch64 i386 riscv64 x86_64)
  foreach(name qemu-${guest} qemu-${guest}-static buildkit-qemu-${guest})
    install_qemu_name(${name})
  endforeach()
endforeach()

# A rule holds the translator's absolute path, and the prefix is known only while installing.
set(rules ${PROJECT_BINARY_DIR}/binfmt.d)
install(CODE "
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE interpreter)
  cmake_path(APPEND interpreter [[${CMAKE_INSTALL_BINDIR}]] transom)
  execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} [[${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/transom-binfmt]]
                          write [[${rules}]] \${interpreter} COMMAND_ERROR_IS_FATAL ANY)")
file(MAKE_DIRECTORY ${rules})
install(DIRECTORY ${rules} DESTINATION lib)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME transom)
set(CPACK_PACKAGE_CONTACT "The Transom authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fast translator for AArch64, RISC-V and x86 Linux programs")
set(CPACK_PACKAGE_DESCRIPTION "Transom runs unmodified Linux programs of another architecture, in place of\nqemu-user.")
set(CPACK_DEBIAN_PACKAGE_SECTION otherosfs)
# For transom-root.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "debian-archive-keyring, mmdebstrap, uidmap")
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${debian_architecture})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# With DESTDIR, the rules see /usr as the prefix instead of CPack's staging folder.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
include(CPack)
