/* The kernel's events, in the layouts of Windows 11. */
#pragma once

#include "app/demo/gb-etl-writer.h"
#include "import/formats/etl/file/gb-record.h"
#include "model/base/gb-guid.h"

/* The RAM of a written machine. */
#define GB_WRITTEN_MEMORY_MB 8192

/* Where and when an event is logged. */
typedef struct
{
  guint32 cpu;
  gint64 time_ns;
} GbMoment;

typedef struct
{
  guint32 pid;
  guint32 parent_pid;
  guint32 session;
  const char *name;
  const char *command_line;
} GbWrittenProcess;

typedef struct
{
  guint32 pid;
  guint32 tid;
  const char *name;
  guint64 start_address;
  guint32 service_tag;
  guint8 priority; /* 0 for 8 */
} GbWrittenThread;

typedef struct
{
  const char *name;
  GbGuid guid;
  guint32 age;
} GbWrittenPdb;

/* The event that a stack belongs to. */
typedef struct
{
  gint64 time_ns;
  guint32 pid;
  guint32 tid;
} GbStackOwner;

void gb_write_process_details (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode,
                               const GbWrittenProcess *process);
void gb_write_thread (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode,
                      const GbWrittenThread *thread);
void gb_write_image_at_path (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode, guint32 pid,
                             guint64 base, guint32 size, const char *path);
/* What merging adds for the image at @base, so that its symbols can be found. */
void gb_write_pdb_identity (GbEtlWriter *writer, GbMoment at, guint32 pid, guint64 base,
                            const GbWrittenPdb *pdb);
void gb_write_machine (GbEtlWriter *writer, GbMoment at, const char *computer, guint16 architecture);
void gb_write_service (GbEtlWriter *writer, GbMoment at, guint32 pid, guint32 tag, const char *name,
                       const char *display_name);

/* With an @old_ns of 0 profiling starts; else the period changes. */
void gb_write_sample_period (GbEtlWriter *writer, GbMoment at, gint64 period_ns, gint64 old_ns);
/* @flags: 1 in a DPC, 2 in an interrupt, and the priority times 8. */
void gb_write_sample (GbEtlWriter *writer, GbMoment at, guint32 tid, guint64 address, guint8 flags);

/* Addresses come leaf first, and end with 0. */
void gb_write_stack (GbEtlWriter *writer, GbMoment at, GbStackOwner owner, const guint64 *addresses);

typedef struct
{
  guint32 new_tid;
  guint32 old_tid;
  guint8 old_state; /* 1 preempted, 4 terminated, 5 waiting */
  guint8 old_reason;
  guint8 new_priority;
  guint8 old_priority;
  guint16 version; /* 0 for 4 */
} GbWrittenSwitch;

void gb_write_switch (GbEtlWriter *writer, GbMoment at, const GbWrittenSwitch *context_switch);
/* By the thread that is running on the CPU. */
void gb_write_readying (GbEtlWriter *writer, GbMoment at, guint32 tid, gboolean in_dpc);
