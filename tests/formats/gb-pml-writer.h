/* Writes simulated Process Monitor logs and minidumps. */
#pragma once

#include "import/formats/procmon/gb-pml-reader.h"

/* 2020-07-12 01:18:10 UTC */
#define GB_PML_TEST_ZERO_TICKS G_GINT64_CONSTANT (132389902900000000)

/* Appends little-endian fields, one for each letter of @layout:
 *   b, w, d  8, 16 and 32 bits, from an int     q  64 bits, from a guint64     z  so many zeros, from an int
 *   a, u     a text as ASCII or as UTF-16, with no terminator
 * Returns @bytes, or a new array if that is NULL. */
GByteArray *gb_pack (GByteArray *bytes, const char *layout, ...);

typedef struct
{
  guint64 base;
  guint32 size_bytes;
  const char *path; /* NULL ends a list */
  guint32 time_date_stamp;
  const char *pdb_path; /* only a dump has it; its GUID is sixteen times the low byte of the stamp */
} GbTestModule;

typedef struct
{
  guint32 index;
  guint32 pid;
  guint32 parent_pid;
  const char *name;
  gint64 start_ms;
  gint64 end_ms; /* 0 if it has not ended */
  const GbTestModule *modules;
} GbTestProcess;

typedef struct
{
  guint32 process_index;
  guint32 tid;
  gint64 time_ms;
  GbPmlClass event_class;
  guint16 operation;
  GByteArray *request; /* this and the reply, which may be NULL, are taken */
  GByteArray *reply;
  guint32 status;
  gint64 duration_ms;
  const guint64 *stack;   /* innermost first, ended by 0 */
  gboolean replies_later; /* after the next event */
} GbTestEvent;

typedef struct GbPmlWriter GbPmlWriter;

GbPmlWriter *gb_pml_writer_new (guint pointer_size);
void gb_pml_writer_add_process (GbPmlWriter *writer, const GbTestProcess *process);
/* Returns its offset in the file. */
gsize gb_pml_writer_add_event (GbPmlWriter *writer, const GbTestEvent *event);
/* @slots are the six of FLT_PARAMETERS, or NULL. */
GByteArray *gb_pml_writer_make_file_request (const GbPmlWriter *writer, guint8 minor, const guint64 *slots,
                                             const char *path);
/* Frees @writer. The log names 10.0.0.2 "server", and TCP port 443 "https". */
GByteArray *gb_pml_writer_finish (GbPmlWriter *writer);

/* With 0 for @pid, it does not tell. */
GByteArray *gb_dump_write (guint32 pid, const GbTestModule *modules);
