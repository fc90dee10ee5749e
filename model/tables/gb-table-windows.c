/* What the user saw: which window had the focus, and when one did not answer. */
#include "model/tables/gb-resource-columns.h"

static const GbColumn focus_columns[] = {
  GB_PROCESS_COLUMNS ("Process", GB_OWN_GUID (01), "d58b1dfa-71e4-53f1-ebb1-1777cce99b06",
                      N_ ("The process whose window had the focus."), "process"),
  { "Process Id", "a75192ed-1e45-59f1-fed1-ac94a3c908b8", GB_TYPE_ID, N_ ("The id of that process."),
    .stored = "process", .lookups = { GB_LOOKUP_PROCESS_ID }, .usual_width = 100 },
  GB_THREAD_ID_COLUMNS ("Thread Id", "5f946f93-1ff2-536a-3a12-2ae54c333fe3", N_ ("The window’s thread.")),
  GB_START_COLUMN ("Start Time", "f0aebc04-c1a3-598c-b345-f89d4bca4820",
                   N_ ("When it got the focus; the trace’s start if that was earlier.")),
  GB_END_COLUMN ("End Time", "458d607c-19fe-5729-fb0a-200224f027b6",
                 N_ ("When it lost it; the trace’s end if that was later.")),
  GB_DURATION_COLUMN ("Duration", "08152814-7d1a-5468-6fe3-b73f6407a197",
                      N_ ("How long it had it, within the trace.")),
  GB_COUNT_COLUMN ("9da80591-e158-510a-38d6-fe2e46bf8bd9", N_ ("The number of times.")),
};

const GbTable gb_table_focus = {
  .name = "Window in Focus",
  .guid = "3c18eb9c-2211-4988-bf94-bb029e4ce96e",
  .category = N_ ("System Activity"),
  .help =
    N_ ("Which program had the keyboard, and when. Use it to find the part of a recording that a user’s "
        "report is about. It has rows only if the focus changed."),
  .record_command = "wpr -start GeneralProfile",
  GB_RESOURCE_TABLE (GB_FOCUS_TABLE, focus_columns),
  .is_paired = TRUE,
};

static void
label_delay (gint64 is_message_check, GString *out)
{
  g_string_append (out, is_message_check != 0 ? "MsgCheck Delay" : "Input Delay");
}

static void
label_extent (gint64 is_open, GString *out)
{
  g_string_append (out, is_open != 0 ? "Still Frozen" : "Ended");
}

static const GbColumn delay_columns[] = {
  GB_PROCESS_COLUMNS ("Process", "6c8c776e-d434-5624-fcdb-9c753f48995c", GB_OWN_GUID (01),
                      N_ ("The process whose window did not answer."), "process"),
  GB_THREAD_ID_COLUMNS ("Thread Id", "f97e23bf-f7f9-5a95-ef77-3f88e240f318", N_ ("The window’s thread.")),
  { "Delay Type", "df500143-42c5-5c44-c21a-6db72a05aa08", GB_TYPE_TEXT,
    N_ ("MsgCheck Delay: the thread did not look for messages. Input Delay: input waited for it."),
    .stored = "is_message_check", .label = label_delay, .usual_width = 150 },
  { "Outcome", GB_OWN_GUID (02), GB_TYPE_TEXT,
    N_ ("Ended, or Still Frozen when the recording was saved. Such a delay lasted longer than its Duration."),
    .stored = "is_open", .label = label_extent, .usual_width = 110 },
  GB_TEXT_COLUMN ("Class Name", "18a11f02-48ba-5ee3-0fb4-cec688a659e3", N_ ("The class of the window."),
                  "class", 200),
  GB_TEXT_COLUMN ("Top Level Class Name", "27ef60ec-b78e-56ea-4483-e7ef26c59d36",
                  N_ ("The class of the window that it is in."), "top_class", 200),
  { "Image Path", "d2d6c2cb-ce39-5c0f-ef8c-ca226cbe77a3", GB_TYPE_TEXT,
    N_ ("The program’s file, or its package."), .stored = "path", .lookups = { GB_LOOKUP_PATH },
    .usual_width = 320 },
  { "Message Id", "6059d1b1-29db-5700-3f71-1b95294f142d", GB_TYPE_HEX,
    N_ ("The window message that Windows logged with it."), .stored = "message", .usual_width = 110 },
  { "WParam", "16ccf420-592c-5a89-fb9c-dca154a4edfd", GB_TYPE_HEX, N_ ("That message’s first parameter."),
    .stored = "wparam", .usual_width = 130 },
  { "Thread Flags", "654b21d5-b577-5401-7b0e-4c927d33ae9b", GB_TYPE_HEX, N_ ("As Windows logged them."),
    .stored = "flags", .usual_width = 120 },
  { "SinceInputRemove", "03caa086-61b9-5259-f3f6-9ac01c5ccd01", GB_TYPE_DURATION,
    N_ ("The time since the thread last took input."), .stored = "since_input_remove",
    .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 180 },
  { "SinceOldestInput", "f468cec2-4547-5c84-696e-d9f17faa370e", GB_TYPE_DURATION,
    N_ ("How long the oldest input had waited."), .stored = "since_oldest_input",
    .usual_aggregate = GB_AGGREGATE_MAX, .usual_width = 180 },
  GB_START_COLUMN ("Start Time", "0dfa0e06-53e6-5312-d642-d98b56f0dc60",
                   N_ ("When the stall began, to within a clock tick.")),
  GB_END_COLUMN ("End Time", "c7d6a333-a213-5b3c-1cb3-0b7632e9c9ef",
                 N_ ("When the thread answered again, or was last seen frozen.")),
  GB_DURATION_COLUMN ("Duration", "b6c76b2c-d05a-5596-d7ff-b97ce190ae8b", N_ ("How long it lasted.")),
  GB_COUNT_COLUMN ("06d32d4f-33f2-5982-0ff4-ebc63591a82d",
                   N_ ("The number of delays. One freeze often has one of each type.")),
};

const GbTable gb_table_ui_delays = {
  .name = "UI Delays",
  .guid = "920e6241-3dea-46c4-8e4f-04ce08f62c0a",
  .category = N_ ("System Activity"),
  .help = N_ ("Each time that a window froze. Select its row and choose Why Was This Waiting?"),
  .record_command = "wpr -start GeneralProfile",
  GB_RESOURCE_TABLE (GB_DELAY_TABLE, delay_columns),
};
