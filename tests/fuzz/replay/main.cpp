#include "tests/support/Suite.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    headroom::test::isolateEnvironment();
    const QCoreApplication application(argc, argv);
    return headroom::test::runSuites(argc, argv);
}
