#include "perf-workload.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void
require (bool condition, const char *step)
{
  if (condition)
    return;
  perror (step);
  _exit (EXIT_FAILURE);
}

static int64_t
get_cpu_time_ns (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
}

static void
doze (void)
{
  nanosleep (&(struct timespec){ .tv_nsec = WORKLOAD_SLEEP_NS }, NULL);
}

static bool
is_asleep (pid_t pid)
{
  char text[128];

  snprintf (text, sizeof text, "/proc/%d/stat", pid);

  FILE *file = fopen (text, "r");

  require (file != NULL && fgets (text, sizeof text, file) != NULL, "/proc");
  fclose (file);
  return strstr (text, ") S ") != NULL;
}

static void
work (int requests, int answers)
{
  for (char byte; read (requests, &byte, 1) == 1;)
    {
      /* On a busy machine the waiter could otherwise find its answer without ever blocking. */
      while (!is_asleep (getppid ()))
        doze ();
      for (int64_t end_ns = get_cpu_time_ns () + WORKLOAD_WORK_NS; get_cpu_time_ns () < end_ns;)
        continue;
      doze ();
      require (write (answers, &byte, 1) == 1, "answer");
    }
}

static pid_t
start_child (const char *name)
{
  pid_t parent = getpid ();
  pid_t pid = fork ();

  require (pid >= 0, "fork");
  if (pid == 0)
    require (prctl (PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid () == parent && prctl (PR_SET_NAME, name) == 0,
             name);
  return pid;
}

int
main (void)
{
  int requests[2];
  int answers[2];
  pid_t bystander = start_child (WORKLOAD_BYSTANDER);

  if (bystander == 0)
    for (;;)
      continue;
  require (prctl (PR_SET_NAME, WORKLOAD_WAITER) == 0 && pipe (requests) == 0 && pipe (answers) == 0, "pipe");

  pid_t worker = start_child (WORKLOAD_WORKER);

  if (worker == 0)
    {
      close (requests[1]);
      work (requests[0], answers[1]);
      _exit (EXIT_SUCCESS);
    }
  close (answers[1]);
  for (int round = 0; round < WORKLOAD_ROUNDS; round++)
    {
      char byte = 0;

      require (write (requests[1], &byte, 1) == 1 && read (answers[0], &byte, 1) == 1, "request");
    }
  close (requests[1]);
  require (waitpid (worker, NULL, 0) == worker && kill (bystander, SIGKILL) == 0 &&
             waitpid (bystander, NULL, 0) == bystander,
           "wait");
  printf ("%d %d %d\n", getpid (), worker, bystander);
  fflush (stdout);
  /* A leak check at exit would add a process to the recording. */
  _exit (EXIT_SUCCESS);
}
