/* What the recorded program does. It prints the ids of its waiter, its worker and its bystander. */
#pragma once

#define WORKLOAD_ROUNDS 40
/* In each round the waiter blocks on a pipe while the worker uses this much CPU time, sleeps, and answers. */
#define WORKLOAD_WORK_NS 2000000
#define WORKLOAD_SLEEP_NS 1000000

#define WORKLOAD_WAITER "gb waiter"
#define WORKLOAD_WORKER "gb [worker]: 1"
/* It only spins, so that the worker's timer has someone to interrupt. */
#define WORKLOAD_BYSTANDER "gb-bystander"
