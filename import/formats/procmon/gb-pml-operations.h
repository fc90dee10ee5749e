/* Process Monitor's names for operations. */
#pragma once

#include "import/formats/procmon/gb-pml-reader.h"

/* The file system's are IRP_MJ_ codes plus 20; those below that are fast I/O. */
typedef enum
{
  GB_PML_MDL_WRITE_COMPLETE = 2,
  GB_PML_MDL_WRITE = 3,
  GB_PML_MDL_READ_COMPLETE = 4,
  GB_PML_MDL_READ = 5,
  GB_PML_QUERY_OPEN = 6,
  GB_PML_ACQUIRE_FOR_MOD_WRITE = 17,
  GB_PML_CREATE_MAPPING = 19,
  GB_PML_CREATE = 20,
  GB_PML_READ = 23,
  GB_PML_WRITE = 24,
  GB_PML_QUERY_INFORMATION = 25,
  GB_PML_SET_INFORMATION = 26,
  GB_PML_QUERY_EA = 27,
  GB_PML_SET_EA = 28,
  GB_PML_QUERY_VOLUME = 30,
  GB_PML_SET_VOLUME = 31,
  GB_PML_DIRECTORY_CONTROL = 32,
  GB_PML_FILE_SYSTEM_CONTROL = 33,
  GB_PML_DEVICE_CONTROL = 34,
  GB_PML_INTERNAL_DEVICE_CONTROL = 35,
  GB_PML_LOCK_CONTROL = 37,
  GB_PML_QUERY_SECURITY = 40,
  GB_PML_SET_SECURITY = 41,
  GB_PML_PLUG_AND_PLAY = 47,
} GbPmlFileOperation;

/* @variant is a file operation's minor function or class of information, or whether a network's is TCP. */
const char *gb_pml_name_operation (GbPmlClass event_class, guint16 operation, guint8 variant);
