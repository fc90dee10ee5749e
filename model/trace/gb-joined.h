/* The files and the computers of a recording that was joined from several files. No chunk has rows of two
 * files, so GbChunk.file tells where a stored row is from. */
#pragma once

#include "model/trace/gb-coverage.h"
#include "model/trace/gb-salvage.h"

/* Chunked tables with the one column "files": a bit for each file that knew a process, thread or module. */
#define GB_PROCESS_FILE_TABLE "process_file"
#define GB_THREAD_FILE_TABLE "thread_file"
#define GB_MODULE_FILE_TABLE "module_file"

typedef enum
{
  GB_FILE_OF_THREAD,
  GB_FILE_OF_PROCESS,
  GB_FILE_OF_MODULE,
  GB_N_FILE_OF
} GbFileOf;

typedef struct
{
  char *name;
  guint computer;
  GbAlignment alignment;
  gint64 shift_ns; /* that the user gave */
  GbRange range;
  guint64 n_left_out;       /* rows that another file has too */
  gint64 zero_ns;           /* where its own time zero lies */
  gboolean lists_processes; /* with their names */
  guint32 assumed_year;     /* of a text log; else 0 */
  char *assumed_zone;       /* likewise; else empty */
} GbJoinedFile;

typedef struct
{
  char *name; /* "Computer of app.log", unless it is named */
  gboolean is_named;
  gboolean marks_titles; /* its processes have its name in their titles */
  guint64 files;         /* a bit for each */
  guint32 n_cpus;        /* 0 unless it has samples or context switches */
  gboolean is_partial;
  GbRange recorded;
  GbCoverage coverage;
} GbComputer;

typedef struct
{
  GArray *files;     /* GbJoinedFile */
  GArray *computers; /* GbComputer */
  guint n_measured;  /* the computers that have CPUs */
  gint64 *origins[GB_N_FILE_OF];
  guint32 n_origins[GB_N_FILE_OF];
} GbJoined;

/* *@joined is NULL for the store of one file. */
gboolean gb_joined_load (GbStore *store, GbJoined **joined, GError **error);
void gb_joined_free (GbJoined *joined);

static inline const GbJoinedFile *
gb_joined_get_file (const GbJoined *joined, guint file)
{
  return &g_array_index (joined->files, GbJoinedFile, MIN (file, joined->files->len - 1));
}

static inline const GbComputer *
gb_joined_get_computer (const GbJoined *joined, guint file)
{
  return &g_array_index (joined->computers, GbComputer, gb_joined_get_file (joined, file)->computer);
}

/* The time of the files that know a stored id; both ends are GB_NULL if there is no such id. */
GbRange gb_joined_find_extent (const GbJoined *joined, GbFileOf kind, gint64 id);
/* The first file of a stored id; GB_NULL if there is no such id. */
gint64 gb_joined_find_file (const GbJoined *joined, GbFileOf kind, gint64 id);
/* A number for @os_id, of a process or a thread in @file, that no other computer has. @joined may be NULL. */
gint64 gb_joined_qualify_id (const GbJoined *joined, gint64 file, gint64 os_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbJoined, gb_joined_free)
