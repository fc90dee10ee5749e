/* What the reader of any format fills, and the one place that knows how a store holds a recording.
 *
 * Threads, processes, modules, frames and stacks are known by their stored ids, which count from 0 in the
 * order of adding. A gint64 is a cell, and may be GB_NULL; a text may be NULL. */
#pragma once

#include "import/core/gb-defect-counts.h"
#include "import/core/gb-import-options.h"
#include "import/core/gb-stack-writer.h"
#include "import/core/gb-text-pool.h"
#include "model/base/gb-guid.h"
#include "model/base/gb-parallel.h"
#include "model/tables/gb-table-sampled.h"

typedef struct
{
  gint64 pid;
  gint64 parent_pid;
  gint64 session_id;
  const char *name;
  const char *command_line;
  GbRange life;    /* an end that lies outside the recording is GB_NULL */
  gint64 n_events; /* if not 0, it tells how busy the process was, in place of its samples */
} GbProcessRow;

typedef struct
{
  guint32 tid; /* these three may be GB_NO_ID */
  guint32 process;
  guint32 start_frame;
  const char *name;
  GbRange life;
} GbThreadRow;

typedef struct
{
  const char *name;
  const char *path;
  gint64 size_bytes;
  gint64 checksum;
  gint64 time_date_stamp;
} GbModuleRow;

typedef struct
{
  gint64 time_ns;
  gint64 weight_ns;
  guint32 thread;
  guint32 cpu;     /* this, the frame, the stack and the service may be GB_NO_ID */
  guint64 address; /* that the frame stands for */
  guint32 frame;
  guint32 stack;
  GbSampleContext context;
  gint64 priority;
  guint32 service;
} GbSampleRow;

typedef struct GbLateCells GbLateCells;

typedef struct
{
  GbStoreWriter *writer; /* for a table that only one format has; NULL if nothing is stored */
  const GbImportOptions *options;
  GbDefectCounts *defect_counts;
  GArray *gaps;    /* GbGap */
  GArray *threads; /* GbThreadRow; a reader may change them until the end */
  GbStackWriter stacks;
  GbTextPool *texts;
  GbTextPool *paths;
  const GbLateCells *late_cells; /* see gb-table-writer.h; may be NULL */

  /* Private: format readers must not use the rest. */
  const char *format;
  GArray *processes;
  GArray *sample_counts; /* a gint64 for each thread */
  guint32 n_modules;
  guint32 n_images;
  GbChunkWriter *samples;
  gboolean has_all_owners;
  gint64 *process_samples; /* NULL until all samples are known */
  GbSubtask *thread_inserts;
  GbSubtask *process_inserts;
  GPtrArray *tables;
} GbTraceBuilder;

/* With a NULL @writer, the reader does all its work and nothing is stored. The arguments must outlive it. */
GbTraceBuilder *gb_trace_builder_new (GbStoreWriter *writer, const char *format,
                                      const GbImportOptions *options);
void gb_trace_builder_free (GbTraceBuilder *builder);

/* The texts of these two must last until the end. */
guint32 gb_trace_builder_add_process (GbTraceBuilder *builder, const GbProcessRow *process);
guint32 gb_trace_builder_add_thread (GbTraceBuilder *builder, const GbThreadRow *thread);

/* Either may be GB_NO_ID. */
static inline guint32
gb_trace_builder_get_process (const GbTraceBuilder *builder, guint32 thread)
{
  return thread < builder->threads->len ? g_array_index (builder->threads, GbThreadRow, thread).process
                                        : GB_NO_ID;
}

guint32 gb_trace_builder_add_module (GbTraceBuilder *builder, const GbModuleRow *module);
void gb_trace_builder_add_pdb (GbTraceBuilder *builder, guint32 module, const char *path, const GbGuid *guid,
                               guint32 age);
/* Of the ELF file at @path, in hex. */
void gb_trace_builder_add_build_id (GbTraceBuilder *builder, const char *path, const char *id);
/* A module as it was mapped in @process, which is GB_NO_ID for the kernel. */
void gb_trace_builder_add_image (GbTraceBuilder *builder, guint32 process, guint32 module, guint64 base,
                                 GbRange life);

/* Its thread may be added later. */
void gb_trace_builder_add_sample (GbTraceBuilder *builder, const GbSampleRow *sample);
gint64 gb_trace_builder_count_samples (const GbTraceBuilder *builder, guint32 thread);

void gb_trace_builder_add_source (GbTraceBuilder *builder, const GbSource *source);
void gb_trace_builder_add_loss (GbTraceBuilder *builder, const GbLoss *loss);

/* Writes all that is left. Of @info, the counts of processes, threads and images, is_partial and the recorder
 * are not read. */
gboolean gb_trace_builder_finish (GbTraceBuilder *builder, const GbTraceInfo *info, GError **error);

/* A reader may say early, in this order, that it has added all processes and threads, and all samples.
 * Workers then write their rows while it goes on, and it must wait for them before it frees their texts. */
void gb_trace_builder_end_owners (GbTraceBuilder *builder);
void gb_trace_builder_end_samples (GbTraceBuilder *builder);
void gb_trace_builder_wait (GbTraceBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbTraceBuilder, gb_trace_builder_free)
