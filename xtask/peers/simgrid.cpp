// First come, first served under SimGrid: simgrid TASKS HOSTS CORES
//
// TASKS has a line "release runtime" for each task, in order of release. One actor feeds a queue, and an actor for
// each core runs tasks from it. Prints [seconds of the simulation, mean wait, last finish].

#include <simgrid/s4u.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace sg = simgrid::s4u;

struct Task {
  double release, runtime;
};

int main(int argc, char** argv) {
  sg::Engine engine(&argc, argv);
  if (argc != 4) return 2;
  std::vector<Task> tasks;
  std::ifstream file(argv[1]);
  for (Task task; file >> task.release >> task.runtime;) tasks.push_back(task);
  const int count = std::stoi(argv[2]), cores = std::stoi(argv[3]);
  const double speed = 1e9;

  const auto began = std::chrono::steady_clock::now();
  auto* zone = sg::create_empty_zone("cluster");
  std::vector<sg::Host*> hosts;
  for (int at = 0; at < count; at++)
    hosts.push_back(zone->create_host("host-" + std::to_string(at), speed)->set_core_count(cores)->seal());
  zone->seal();

  auto queued = sg::Semaphore::create(0);
  size_t next = 0;
  double waits = 0, last = 0;
  sg::Actor::create("arrivals", hosts[0], [&] {
    for (const Task& task : tasks) {
      sg::this_actor::sleep_until(task.release);
      queued->release();
    }
    for (int at = 0; at < count * cores; at++) queued->release();
  });
  for (int at = 0; at < count * cores; at++)
    sg::Actor::create("core", hosts[at / cores], [&] {
      for (queued->acquire(); next < tasks.size(); queued->acquire()) {
        const Task& task = tasks[next++];
        waits += sg::Engine::get_clock() - task.release;
        sg::this_actor::execute(task.runtime * speed);
        last = std::max(last, sg::Engine::get_clock());
      }
    });
  engine.run();

  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  std::printf("[%.6f, %.9f, %.9f]\n", took.count(), waits / tasks.size(), last);
}
