# Run by CPack, on the files that it is about to pack: where Debian differs from a plain install.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
if(EXISTS ${share}/man/man1/ensemble.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/ensemble.1 COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
