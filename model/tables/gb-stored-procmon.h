/* How the store holds a Process Monitor log, beside the processes, threads, images and samples of any trace.
 * All three tables are chunked, and their texts are numbers of gb-texts.h. */
#pragma once

/* start, end, thread, process, stack, class, operation, path, result, status, category, size, and detail,
 * which is the place of a body (gb-event-body.h) whose payload is the text. */
#define GB_PROCMON_TABLE "procmon_event"
/* A row for each stored process: parent_pid, session, and the texts below. */
#define GB_PROCMON_PROCESS_TABLE "procmon_process"
/* A row for each stored module. */
#define GB_MODULE_VERSION_TABLE "module_version"
#define GB_MODULE_VERSION_COLUMNS "FileVersion", "CompanyName", "FileDescription"
#define GB_PROCMON_N_MODULE_TEXTS 3

enum
{
  GB_PROCMON_INTEGRITY,
  GB_PROCMON_USER,
  GB_PROCMON_IMAGE_PATH,
  GB_PROCMON_COMMAND_LINE,
  GB_PROCMON_COMPANY,
  GB_PROCMON_VERSION,
  GB_PROCMON_DESCRIPTION,
  GB_PROCMON_ARCHITECTURE,
  GB_PROCMON_N_PROCESS_TEXTS
};

typedef enum
{
  GB_PROCMON_NO_CATEGORY,
  GB_PROCMON_READ,
  GB_PROCMON_WRITE,
  GB_PROCMON_READ_METADATA,
  GB_PROCMON_WRITE_METADATA,
} GbProcmonCategory;
