#include "model/trace/gb-defect.h"

#include <glib/gi18n.h>

#include "model/base/gb-range.h"
#include "model/store/gb-chunk.h"

static const struct
{
  const char *name;
  gboolean is_damage;
  GbHarm harm;
  const char *title;
  const char *explanation;
} kinds[GB_N_DEFECT_KINDS] = {
  /* clang-format off */
  [GB_DEFECT_LOST_EVENTS] = { "lost-events", TRUE, GB_HARM_FILE, N_ ("Lost events"),
    N_ ("Windows dropped events while recording, so counts may be too low.") },
  [GB_DEFECT_LOST_BUFFERS] = { "lost-buffers", TRUE, GB_HARM_FILE, N_ ("Lost buffers"),
    N_ ("Windows dropped whole buffers while recording, so stretches of time may be empty.") },
  [GB_DEFECT_BUFFER_REPORTS_LOSS] = { "buffer-reports-loss", TRUE, GB_HARM_FILE, N_ ("Buffers that report a loss"),
    N_ ("A buffer is marked as having lost events or buffers around it.") },
  [GB_DEFECT_BAD_ARCHIVE] = { "bad-archive", TRUE, GB_HARM_FILE, N_ ("Damaged archive"),
    N_ ("The archive is cut off or fails its checksum. What could be unpacked was read.") },
  [GB_DEFECT_UNREADABLE_FILE] = { "unreadable-file", TRUE, GB_HARM_NONE, N_ ("File left out"),
    N_ ("One of the files is no trace, or nothing relates its time to that of the others. It was left out.") },
  [GB_DEFECT_CUT_OFF] = { "cut-off", TRUE, GB_HARM_FILE, N_ ("File cut off"),
    N_ ("The file ends early. The records before the cut were read.") },
  [GB_DEFECT_FILE_LEFT_OUT] = { "file-left-out", FALSE, GB_HARM_NONE, N_("Recordings left out"),
    N_("The folder or archive also holds an archive, or a recording of another format. It was not read; open it "
       "by itself.") },
  [GB_DEFECT_MISSING_BUFFERS] = { "missing-buffers", TRUE, GB_HARM_FILE, N_("Missing buffers"),
    N_("The file has fewer buffers than its header counts, and their numbers skip.") },
  [GB_DEFECT_REPEATED_BUFFERS] = { "repeated-buffers", FALSE, GB_HARM_NONE, N_("Repeated buffers"),
    N_("The file holds some buffers twice, as after a download that was resumed badly. Each was read once.") },
  [GB_DEFECT_BAD_HEADER] = { "bad-header", TRUE, GB_HARM_FILE, N_ ("Damaged header"),
    N_ ("The header of the file is missing or damaged. The start time and the number of CPUs were taken "
        "from the buffers.") },
  [GB_DEFECT_BAD_BUFFER] = { "bad-buffer", TRUE, GB_HARM_FILE, N_ ("Damaged buffers"),
    N_ ("A stretch of the file is no buffer. Reading went on at the next one.") },
  [GB_DEFECT_BAD_COMPRESSION] = { "bad-compression", TRUE, GB_HARM_FILE, N_ ("Failed decompression"),
    N_ ("A compressed buffer does not decode. Its records before the fault were kept.") },
  [GB_DEFECT_UNKNOWN_COMPRESSION] = { "unknown-compression", TRUE, GB_HARM_FILE, N_ ("Unknown compression"),
    N_ ("No compressed buffer is plain LZ77, LZ77+Huffman or LZNT1, so the file uses a method of compression"
        " that Goldbar does not know.") },
  [GB_DEFECT_BAD_RECORD] = { "bad-record", TRUE, GB_HARM_FILE, N_ ("Damaged records"),
    N_ ("A buffer has a record of unknown type or impossible size. Reading went on at the next whole "
        "record.") },
  [GB_DEFECT_BAD_TIME] = { "bad-time", TRUE, GB_HARM_FILE, N_ ("Impossible times"),
    N_ ("A record has an impossible time. It was given that of the record before it.") },
  [GB_DEFECT_BAD_CLOCK] = { "bad-clock", TRUE, GB_HARM_FILE, N_ ("Unknown clock rate"),
    N_ ("The header gives no usable clock rate. 10 MHz was assumed, so times may be wrong.") },
  [GB_DEFECT_SHORT_PAYLOAD] = { "short-payload", TRUE, GB_HARM_FILE, N_ ("Short events"),
    N_ ("An event is too short for its kind. It is counted, but is in no table.") },
  [GB_DEFECT_TIME_INVERSION] = { "time-inversion", FALSE, GB_HARM_NONE, N_ ("Events out of order"),
    N_ ("A record was logged out of time order. It was kept.") },
  [GB_DEFECT_NOT_CLOSED] = { "not-closed", FALSE, GB_HARM_NONE, N_ ("Never closed"),
    N_ ("The recording was never closed, so its last events may be missing.") },
  [GB_DEFECT_RAGGED_START] = { "ragged-start", FALSE, GB_HARM_NONE, N_ ("Ring buffer"),
    N_ ("The recording is a ring buffer, whose oldest events were overwritten. Its CPUs start at different "
        "times.") },
  [GB_DEFECT_MISSING_END] = { "missing-end", FALSE, GB_HARM_NONE, N_ ("Ids reused without an end"),
    N_ ("An id was used again with no end event between. The earlier process or thread ends there.") },
  [GB_DEFECT_UNKNOWN_THREAD] = { "unknown-thread", FALSE, GB_HARM_NONE, N_ ("Samples of unknown threads"),
    N_ ("No event says which process a sampled thread belongs to. Its samples are under Unknown.") },
  [GB_DEFECT_UNDEFINED_STACK_KEY] = { "undefined-stack-key", FALSE, GB_HARM_NONE, N_ ("Undefined cached stacks"),
    N_ ("A cached stack was never defined. Its events lack that half of their stack.") },
  [GB_DEFECT_NO_SAMPLE_PERIOD] = { "no-sample-period", FALSE, GB_HARM_NONE, N_ ("No sampling period"),
    N_ ("The sampling period was not recorded. Weights assume 1 ms, the default of Windows.") },
  [GB_DEFECT_BROKEN_SWITCH_CHAIN] = { "broken-switch-chain", FALSE, GB_HARM_SWITCHES, N_ ("Missing context switches"),
    N_ ("The thread that left a CPU is not the one that entered it, so a switch is missing. The time between "
        "those two switches counts for no thread. A few do no harm; if there are many, record again with larger buffers.") },
  [GB_DEFECT_BAD_EXTENDED_ITEM] = { "bad-extended-item", TRUE, GB_HARM_EVENTS, N_ ("Damaged extra data"),
    N_ ("An event’s schema, stack or other extra data is damaged. The event was kept, with those bytes as "
        "its payload.") },
  [GB_DEFECT_LOST_PERF_EVENTS] = { "lost-perf-events", TRUE, GB_HARM_FILE, N_ ("Lost events"),
    N_ ("Linux dropped events while recording, so counts may be too low and waits too long. Give “perf "
        "record” a larger buffer with -m.") },
  [GB_DEFECT_UNREADABLE_LINE] = { "unreadable-line", TRUE, GB_HARM_FILE, N_ ("Unreadable lines"),
    N_ ("A line is no event, frame or comment of “perf script”, or is a switch with no CPU. It was skipped.") },
  [GB_DEFECT_ASSUMED_WEIGHT] = { "assumed-weight", FALSE, GB_HARM_SAMPLES, N_ ("No sampling period"),
    N_ ("Nothing tells how much time a sample stands for. Its weight assumes 0.25 ms, the default of perf.") },
  [GB_DEFECT_NOT_SYSTEM_WIDE] = { "not-system-wide", FALSE, GB_HARM_SWITCHES, N_ ("Only some threads"),
    N_ ("Only some threads were recorded, so most of their switch-ins and waits are missing. Give “perf "
        "record” the option -a.") },
  [GB_DEFECT_BAD_LOG_HEADER] = { "bad-log-header", TRUE, GB_HARM_FILE, N_ ("Damaged header"),
    N_ ("The header of the log does not agree with its index. The events were found by searching.") },
  [GB_DEFECT_BAD_LOG_EVENT] = { "bad-log-event", TRUE, GB_HARM_FILE, N_ ("Damaged events"),
    N_ ("An event of the log, or its entry in the index, is damaged. Reading went on at the next whole event.") },
  [GB_DEFECT_BAD_LOG_DETAIL] = { "bad-log-detail", TRUE, GB_HARM_FILE, N_ ("Damaged details"),
    N_ ("An event’s path, detail or duration is damaged. The event was kept without it.") },
  [GB_DEFECT_BAD_LOG_LIST] = { "bad-log-list", TRUE, GB_HARM_FILE, N_ ("Missing names"),
    N_ ("The lists at the end of the log are missing or damaged, so processes, modules or hosts may lack "
        "their names.") },
  [GB_DEFECT_LOG_LEFT_OUT] = { "log-left-out", TRUE, GB_HARM_NONE, N_ ("Logs left out"),
    N_ ("One of the logs cannot be read, or is from another computer than the earliest. It was left out.") },
  [GB_DEFECT_NO_MODULES] = { "no-modules", FALSE, GB_HARM_NONE, N_ ("Processes without modules"),
    N_ ("The log lists no modules for a process, as for any protected one, so its own frames are “?”. A "
        "memory dump of that process can supply them.") },
  [GB_DEFECT_BAD_DUMP] = { "bad-dump", TRUE, GB_HARM_NONE, N_ ("Damaged modules in a dump"),
    N_ ("An entry in a dump’s list of modules is damaged. The others were used.") },
  [GB_DEFECT_DUMP_OF_OTHER_RUN] = { "dump-of-other-run", FALSE, GB_HARM_NONE, N_ ("Dump of another run"),
    N_ ("A dump has the name of a process without modules, but not its id. It was used, but after a restart "
        "the modules may have lain elsewhere, and frames then get wrong names.") },
  [GB_DEFECT_DUMP_OF_OTHER_PROCESS] = { "dump-of-other-process", FALSE, GB_HARM_NONE, N_ ("Dump of another process"),
    N_ ("A dump is of no process in the log. Only the PDB identities of the modules that they share were used.") },
  [GB_DEFECT_LOST_LTTNG_EVENTS] = { "lost-lttng-events", TRUE, GB_HARM_FILE, N_ ("Lost events"),
    N_ ("The tracer dropped events while recording, so counts may be too low. Give its channel larger buffers.") },
  [GB_DEFECT_LOST_STREAM_PACKETS] = { "lost-stream-packets", TRUE, GB_HARM_FILE, N_ ("Missing packets"),
    N_ ("The numbers of a stream’s packets skip, so its CPU has no events for a stretch of time.") },
  [GB_DEFECT_BAD_STREAM_PACKET] = { "bad-stream-packet", TRUE, GB_HARM_FILE, N_ ("Damaged packets"),
    N_ ("A packet of events is damaged. It was left out, and reading went on at the next one that could be found.") },
  [GB_DEFECT_BAD_STREAM] = { "bad-stream", TRUE, GB_HARM_FILE, N_ ("Unreadable streams"),
    N_ ("A file of the trace cannot be read, or the metadata in its folder is missing or damaged. It was left out.") },
  [GB_DEFECT_BAD_CHUNK] = { "bad-chunk", TRUE, GB_HARM_FILE, N_ ("Damaged chunks"),
    N_ ("A chunk of the event log fails its checksum. The records that could be read were kept, and one of them "
        "may be wrong.") },
  [GB_DEFECT_BAD_EVENT_LOG_HEADER] = { "bad-event-log-header", TRUE, GB_HARM_FILE, N_ ("Damaged header"),
    N_ ("The header of the event log fails its checksum. All the chunks in the file were read.") },
  [GB_DEFECT_LOST_RECORDS] = { "lost-records", TRUE, GB_HARM_FILE, N_ ("Unreadable records"),
    N_ ("A record of the event log is damaged or cut off. It was left out.") },
  [GB_DEFECT_READER_STOPPED] = { "reader-stopped", TRUE, GB_HARM_FILE, N_ ("Reading stopped early"),
    N_ ("The library that reads this format failed, and could not go on. What it had read was kept.") },
  [GB_DEFECT_BAD_PACKET] = { "bad-packet", TRUE, GB_HARM_NONE, N_ ("Incomplete packets"),
    N_ ("A network packet lacks a fragment, or its event is too short. It was left out.") },
  [GB_DEFECT_UNTIMED_LINE] = { "untimed-line", FALSE, GB_HARM_NONE, N_ ("Lines with no time"),
    N_ ("A line has no time in a known form. It was kept with the entry before it, or as the log’s heading.") },
  [GB_DEFECT_LONG_LINE] = { "long-line", TRUE, GB_HARM_NONE, N_ ("Lines too long"),
    N_ ("A line has over 65,535 bytes. Only its start was kept.") },
  [GB_DEFECT_NOT_UTF8] = { "not-utf8", FALSE, GB_HARM_NONE, N_ ("Unreadable characters"),
    N_ ("A line has bytes that are not UTF-8, and shows a replacement for each. Save the file as UTF-8.") },
  [GB_DEFECT_STRAY_TIME] = { "stray-time", FALSE, GB_HARM_NONE, N_ ("Times that do not fit"),
    N_ ("An entry lies years from most others, as before a clock is set, and was given its neighbor’s time. "
        "Or it is of 29 February in a year that has none, and was moved to 1 March.") },
  [GB_DEFECT_ASSUMED_YEAR] = { "assumed-year", FALSE, GB_HARM_NONE, N_ ("Year assumed"),
    N_ ("The log has no year. It was assumed to start in the twelve months before its file was last changed.") },
  [GB_DEFECT_ASSUMED_ZONE] = { "assumed-zone", FALSE, GB_HARM_NONE, N_ ("Time zone assumed"),
    N_ ("The log has no time zone. UTC was assumed.") },
  [GB_DEFECT_BAD_TRACE_PACKET] = { "bad-trace-packet", TRUE, GB_HARM_FILE, N_ ("Damaged packets"),
    N_ ("A packet is damaged or does not decompress. Reading went on at the next whole packet.") },
  [GB_DEFECT_UNKNOWN_PACKET] = { "unknown-packet", FALSE, GB_HARM_NONE, N_ ("Packets of other kinds"),
    N_ ("Goldbar has no table for some packets. They are in Generic Events, under the provider perfetto.") },
  [GB_DEFECT_LOST_TRACE_PACKETS] = { "lost-trace-packets", TRUE, GB_HARM_FILE, N_ ("Lost packets"),
    N_ ("Perfetto dropped packets while recording, so counts may be too low. Give it larger buffers.") },
  [GB_DEFECT_LOST_FTRACE_EVENTS] = { "lost-ftrace-events", TRUE, GB_HARM_FILE, N_ ("Lost kernel events"),
    N_ ("A CPU lost events, so counts may be too low. Raise buffer_size_kb in the ftrace_config.") },
  [GB_DEFECT_LOST_SAMPLES] = { "lost-samples", TRUE, GB_HARM_SAMPLES, N_ ("Lost samples"),
    N_ ("The kernel dropped samples, so weights are too low. Raise ring_buffer_pages in the perf_event_config.") },
  [GB_DEFECT_NO_SEQUENCE_STATE] = { "no-sequence-state", FALSE, GB_HARM_NONE, N_ ("Packets without their names"),
    N_ ("The names and times that some packets refer to were overwritten or lost. Those packets were left out.") },
  [GB_DEFECT_UNRELATED_CLOCK] = { "unrelated-clock", FALSE, GB_HARM_NONE, N_ ("Unrelated clock"),
    N_ ("Nothing relates the clock of some packets to that of the trace, so they may be shifted in time.") },
  [GB_DEFECT_ASSUMED_CPUS] = { "assumed-cpus", FALSE, GB_HARM_NONE, N_ ("Number of CPUs unknown"),
    N_ ("The trace does not say how many CPUs there are. They were counted up to the last that has events, "
        "so shares of CPU time may be too high.") },
  [GB_DEFECT_NO_PROCESS_TREE] = { "no-process-tree", FALSE, GB_HARM_NONE, N_ ("Threads shown as processes"),
    N_ ("The trace has no list of processes, so each thread is shown as a process of its own. Add the data "
        "source linux.process_stats.") },
  /* clang-format on */
};

const char *
gb_defect_get_name (GbDefectKind kind)
{
  return kinds[kind].name;
}

const char *
gb_defect_explain (GbDefectKind kind)
{
  return _ (kinds[kind].explanation);
}

const char *
gb_defect_get_title (GbDefectKind kind)
{
  return _ (kinds[kind].title);
}

GbHarm
gb_defect_get_harm (GbDefectKind kind)
{
  return kinds[kind].harm;
}

gboolean
gb_defect_is_damage (GbDefectKind kind)
{
  return kinds[kind].is_damage;
}

char *
gb_defect_format_place (const GbDefect *defect)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (3, g_free, TRUE);

  if (defect->time_ns != GB_NULL)
    g_ptr_array_add (parts, g_strdup_printf (_ ("at %.6f s"), (double) defect->time_ns / GB_NS_PER_S));
  if (defect->cpu != GB_NULL)
    g_ptr_array_add (parts, g_strdup_printf (_ ("on CPU %d"), (int) defect->cpu));
  if (defect->file_offset != GB_NULL)
    g_ptr_array_add (parts, g_strdup_printf (_ ("near byte %lld"), (long long) defect->file_offset));

  return g_strjoinv (", ", (char **) parts->pdata);
}

char *
gb_defect_describe_place (const GbDefect *defect)
{
  g_autofree char *place = gb_defect_format_place (defect);

  /* Translators: %s is a place, such as "at 1.2 s, on CPU 3" */
  return *place != '\0' ? g_strdup_printf (_ ("First found %s."), place) : g_strdup ("");
}

gboolean
gb_defect_knows_file (const GbDefect *defect)
{
  return defect->file_offset != GB_NULL || defect->kind == GB_DEFECT_UNREADABLE_FILE ||
         defect->kind == GB_DEFECT_NOT_CLOSED ||
         (kinds[defect->kind].harm == GB_HARM_FILE && defect->kind != GB_DEFECT_BAD_ARCHIVE);
}
